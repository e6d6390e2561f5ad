// What `false` stands for in the `browser` field of package.json: a module whose exports are an empty object.
