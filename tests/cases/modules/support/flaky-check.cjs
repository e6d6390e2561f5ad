module.exports = (attempt) => { if (attempt < 3) throw new Error(`attempt ${attempt}`); };
