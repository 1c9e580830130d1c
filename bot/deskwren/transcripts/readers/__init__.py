"""One module for each format. Each has:

NAME: str
def recognises(source: Source) -> bool
def read(source: Source, options: ReadOptions) -> Iterator[Entry]
"""
