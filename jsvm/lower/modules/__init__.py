"""Running modules.

Each module's body is a static function. An ES module's variables are used directly by its importers. A CommonJS or JSON
module is reached through its loader, which runs the body on first use and returns `module.exports`.
"""
