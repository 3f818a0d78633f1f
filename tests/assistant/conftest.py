from tests.llm.server import model, settings_folder  # noqa: F401
