"""Order totals for a small tea shop."""

FREE_SHIPPING_FROM = 50_000
SHIPPING_FEE = 3_000


def shipping_fee(subtotal: int) -> int:
    """Orders of 50,000 won or more ship free."""
    if subtotal >= FREE_SHIPPING_FROM:
        return 0
    return SHIPPING_FEE


def total(prices: list[int], coupon: int = 0) -> int:
    """The coupon comes off first, so it can cost an order its free shipping."""
    subtotal = max(sum(prices) - coupon, 0)
    return subtotal + shipping_fee(subtotal)
