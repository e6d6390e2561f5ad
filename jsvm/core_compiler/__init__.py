"""The runtime's core dialect (docs/runtime.md), checked and lowered straight to machine-tier IR."""
