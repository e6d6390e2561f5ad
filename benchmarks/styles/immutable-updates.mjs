// Nested immutable updates with spread and computed keys.
function reducer(state, action) {
  switch (action.type) {
    case "toggle":
      return {
        ...state,
        todos: { ...state.todos, [action.id]: { ...state.todos[action.id], done: !state.todos[action.id].done } },
      };
    case "filter":
      return { ...state, filter: action.filter };
    case "log":
      return { ...state, log: [...state.log.slice(-4), action.text] };
    default:
      return state;
  }
}
export function run(n) {
  const ids = ["a1", "b2", "c3", "d4", "e5", "f6"];
  let state = {
      todos: Object.fromEntries(ids.map((id) => [id, { id, text: "t", done: false }])),
      filter: "all",
      log: [],
    },
    count = 0;
  for (let i = 0; i < n; i++) {
    state = reducer(
      state,
      i % 3 === 0
        ? { type: "toggle", id: ids[i % 5] }
        : i % 3 === 1
          ? { type: "filter", filter: "f" }
          : { type: "log", text: "x" },
    );
    if (state.todos.b2.done) count++;
  }
  return count;
}
