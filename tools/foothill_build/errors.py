class BuildError(Exception):
    """The sources cannot be built. `output` is what the compiler said, if it ran."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message, output)
        self.message = message
        self.output = output

    def __str__(self) -> str:
        return f"{self.message}\n{self.output}".rstrip()
