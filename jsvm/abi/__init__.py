"""The C interface. `plan` reads it from the source; the `Interface` then takes part in two stages of the pipeline."""

lazy from jsvm.abi.interface import Interface, plan  # `jsvm check` needs only `exports`.

__all__ = ["Interface", "plan"]
