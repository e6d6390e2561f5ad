"""TypeScript: parses a file into the syntax tree of the JavaScript that tsc would emit, with the source's positions.

Types are checked for syntax and erased. Their spans are kept in `TypeInfo`, for the signatures of exports alone.
"""
