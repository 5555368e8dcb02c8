// The shapes of the server's answers, and of what the views share. Pairs are by role, row first.

/** @typedef {import("../lib/form.js").Values} Values */

/** @typedef {{name: string, actions: string[], types: string[], probabilities: string[]}} Player */
/** @typedef {{spec: string, name: string, description: string, defaults?: string[], plays: boolean[], machine: boolean, file: boolean, outside?: boolean}} Candidate */
/** @typedef {{players: Player[], payoffs: string[][]}} Payoffs */
/** @typedef {Payoffs & {name: string, description: string, symmetric: boolean, agents: Candidate[], source: string, starter: string}} Game */

/** @typedef {{role: string, states: string[], key?: string, svg?: string, excuse?: string}} Drawing */
/** @typedef {{actions: string[], chosen: string[], payoffs: number[], types: (string | null)[], states: (string | null)[]}} Round */
/** @typedef {{command: string, files: {name: string, text: string}[], notes: string[]}} Answer */

/**
 * @typedef {object} Page
 * @property {() => Values} values
 * @property {(values: Values, options?: {replace?: boolean}) => void} go changes the address, and shows the result
 * @property {(values: Values) => void} record changes the address for what is already on show
 * @property {(game: Game, round?: Round) => void} light marks an outcome in the payoffs beside the view
 */

/**
 * @typedef {object} View
 * @property {(game: Game, ask: (route: string, body?: object) => Promise<any>) => Promise<Answer>} show
 * @property {() => void} [leave] is called before any view is shown
 * @property {(problem: import("../lib/api.js").Problem) => boolean} [showProblem] shows a problem, if it is in the view's own text
 */

export {};
