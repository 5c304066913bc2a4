"""Currencies: how they are written, and sums of prices."""

from collections.abc import Iterable

DEFAULT_CURRENCY = "CNY"

SIGNS: dict[str, tuple[str, ...]] = {
    "CNY": ("¥", "￥", "CN¥", "RMB", "yuan", "元", "块", "人民币"),
    "USD": ("$", "US$", "dollar", "dollars", "美元", "美金"),
    "EUR": ("€", "euro", "euros", "欧元"),
    "GBP": ("£", "pound", "pounds", "英镑"),
    "JPY": ("JP¥", "yen", "円", "日元"),
    "HKD": ("HK$", "港币", "港元"),
    "TWD": ("NT$", "新台币", "台币"),
    "KRW": ("₩", "원", "韩元"),
    "INR": ("₹", "Rs", "卢比"),
    "CAD": ("CA$", "C$", "加元"),
    "AUD": ("A$", "AU$", "澳元"),
    "NZD": ("NZ$",),
    "SGD": ("S$", "新加坡元"),
    "BRL": ("R$",),
    "MXN": ("MX$",),
    "RUB": ("₽", "卢布"),
    "PLN": ("zł",),
    "CHF": ("CHF ",),
    "SEK": ("SEK ",),
    "NOK": ("NOK ",),
    "DKK": ("DKK ",),
}
"""For each ISO code, the signs and words that stand for it. The first is the one we write."""

_CODES = {sign.lower(): code for code, signs in SIGNS.items() for sign in (code, *signs)}


def currency_of(sign: str) -> str | None:
    """The ISO code that a sign, word or code stands for."""
    return _CODES.get(sign.strip().lower())


def format_money(amount: float, currency: str) -> str:
    """Write an amount as "¥3,000" or "$0.99"."""
    sign = SIGNS.get(currency, (f"{currency} ",))[0]
    return sign + f"{amount:,.2f}".removesuffix(".00")


def total(amounts: Iterable[float | None]) -> float | None:
    """The sum without binary noise (three times 0.99 is 2.97), or None if a part is unknown."""
    parts = list(amounts)
    return None if None in parts else round(sum(part or 0 for part in parts), 4)


def can_mean(sign: str, currency: str) -> bool:
    """Whether a sign fits a currency: "$" and "¥" are each used for several."""
    written = SIGNS.get(currency, ("",))[0]
    return currency_of(sign) == currency or (sign in ("$", "¥") and written.endswith(sign))
