"""The scan profiles, as data."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Profile:
    quality: int | None = None
    """The JPEG's; without one the page is black and white, as a fax machine sends it."""
    mistakes: float = 0.004
    """The share of words that its OCR layer misreads."""
    smallest: float = 4
    """The size in points under which type cannot be read in its image."""


@dataclass(frozen=True)
class Scanner(Profile):
    """Skew is in degrees, shift in points, blur in pixels, and the rest in grey levels."""

    skew: tuple[float, float]
    shift: float
    blur: float
    noise: float
    ink: int = 0
    paper: int = 255
    shading: float = 0
    specks: int = 0


@dataclass(frozen=True)
class Copier(Scanner):
    """A photocopier, and the scanner that its copy goes through."""


@dataclass(frozen=True)
class Camera(Profile):
    """A phone, held over a sheet on a desk."""


PROFILES: dict[str, Profile] = {
    "clean": Scanner(skew=(0.1, 0.35), shift=2, blur=0.4, noise=1.5, quality=70),
    "office": Scanner(
        (0.3, 1.0), 5, blur=0.7, noise=5, ink=20, paper=248, shading=10, specks=25, quality=50, mistakes=0.02
    ),
    "fax": Scanner((0.5, 1.5), 6, blur=0.6, noise=12, specks=250, mistakes=0.06),
    "photocopy": Copier((0.6, 1.8), 7, blur=0.45, noise=3, ink=18, shading=6, quality=55, mistakes=0.04),
    "photo": Camera(quality=72, mistakes=0.04),
}
