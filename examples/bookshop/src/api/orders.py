def order_total(prices_in_cents: list[int]) -> int:
    return sum(prices_in_cents)
