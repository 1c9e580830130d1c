"""One module for each format. Each has:

NAME: str
def recognises(source: InputFile) -> bool
def read(source: InputFile, options: ReadOptions) -> Iterator[FileEntry]
"""
