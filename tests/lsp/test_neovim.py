from pathlib import Path

from tests.scratch import PROJECT, need


def test_hover_click_through_and_completion(example, tmp_path):
    homes = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    settings = "--cmd", f"set noswapfile runtimepath+={PROJECT / 'lsp/neovim'}"
    result = example.run(
        need("nvim"), "--clean", "--headless", *settings, "-S", Path(__file__).parent / "neovim.lua", **homes
    )
    assert result.code == 0, result.text
    seen = result.json
    assert "if subtotal >= FREE_SHIPPING_FROM:" in seen["anchor"]
    assert seen["landed"] == "def shipping_fee(subtotal: int) -> int:"
    assert "negotiating since 2026-04-01" in seen["entity"]
    assert seen["diagnostic"] == "missing-target"
    assert seen["completed"] == "- [2026-04-12] Northwind"
