from typing import Annotated

import typer


def command(clear: Annotated[bool, typer.Option("--clear", help="Empty the cache.")] = False) -> None:
    """Show the cache's place, size and limit (LONGLIST_CACHE_LIMIT), or clear it."""
    from rich.filesize import decimal

    from longlist.support import cache

    sizes = cache.usage()
    if clear:
        cache.clear()
        print(f"{cache.folder()}: cleared {decimal(sum(sizes.values()))}")
        return
    print(f"{cache.folder()}: {decimal(sum(sizes.values()))} of at most {decimal(cache.limit())}")
    for area, size in sizes.items():
        print(f"  {area:<14}{decimal(size):>10}")
