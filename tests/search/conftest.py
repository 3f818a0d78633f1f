from tests.memory.conftest import store

__all__ = ["store"]
