"""The habits of writing under which a number or a date has one meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conventions:
    """`day_first` orders dates in figures that end with their year. `locale` names the months."""

    decimal: str = "."
    group: str = ","
    day_first: bool = False
    locale: str = "en_US"

    @classmethod
    def of(cls, locale: str) -> "Conventions":
        """What Unicode's CLDR records for a locale, such as `de_DE`."""
        from babel import dates, numbers

        short = dates.get_date_format("short", locale).pattern
        marks = numbers.get_decimal_symbol(locale), numbers.get_group_symbol(locale)
        return cls(*marks, day_first=short.index("d") < short.index("M"), locale=locale)


US = Conventions()
EUROPEAN = Conventions(decimal=",", group=".", day_first=True)
BY_DECIMAL = {".": US, ",": EUROPEAN}
