"""Facts that follow from the IR of one function alone, without types."""
