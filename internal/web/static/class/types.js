// The shapes of the class server's answers. internal/classroom/view.go explains them.

/** @typedef {{id: string, name: string, email: string, team: string, number: number}} Student */
/** @typedef {{id: number, name: string, students: Student[]}} Member */
/** @typedef {Member & {token: string}} Invitation */
/** @typedef {{size: number, files: number, per_hour: number}} Uploads */
/** @typedef {"stranger" | "student" | "instructor"} Role */
/** @typedef {{title: string, role: Role, member: Member | null, student: Student | null, uploads: Uploads, competitions: Competition[]}} Overview */

/**
 * @typedef {object} Competition
 * @property {string} name
 * @property {string} title
 * @property {string} family
 * @property {string} summary
 * @property {string[]} languages
 * @property {string[] | null} packages
 * @property {string | null} deadline
 * @property {boolean} open
 * @property {Member | null} member
 * @property {string | null} disqualified
 * @property {Round[]} rounds
 */

/**
 * @typedef {object} Round
 * @property {number} number
 * @property {"practice" | "trial" | "final" | "live"} kind
 * @property {"waiting" | "playing" | "done" | "failed" | "cancelled"} state
 * @property {string} [problem]
 * @property {string} started
 * @property {string | null} ended
 * @property {number} games
 * @property {number} done
 * @property {string} seed_hash
 * @property {string | null} seed
 */

/**
 * @typedef {object} Leaderboard
 * @property {string} competition
 * @property {string} title
 * @property {Round} round
 * @property {string} measure
 * @property {boolean} lower_is_better
 * @property {boolean} provisional
 * @property {boolean} student_names
 * @property {Standing[]} standings
 * @property {string[] | null} notes
 */

/**
 * @typedef {object} Standing
 * @property {string} agent
 * @property {string} [owner]
 * @property {number} [version]
 * @property {boolean} mine
 * @property {boolean} house
 * @property {number} rank
 * @property {[number, number]} ranks
 * @property {number | null} score
 * @property {[number, number] | null} ci95
 * @property {number} games
 * @property {number} missed
 * @property {number} faults
 */

/** @typedef {{kind: string, turn: number, at_end?: boolean, detail: string, log?: string, sent?: string}} Fault */
/** @typedef {{against: string, mean: number, theirs: number | null, games: number}} Score */
/** @typedef {{refusal?: string, fault?: Fault, measure: string, scores: Score[] | null, notes?: string[]}} Verdict */

/**
 * @typedef {object} Submission
 * @property {number} id
 * @property {string} competition
 * @property {number} version
 * @property {string} agent
 * @property {string} language
 * @property {string} received
 * @property {"checking" | "accepted" | "refused" | "held"} state
 * @property {boolean} current
 * @property {number} member
 * @property {number} [copy_of]
 * @property {Verdict | null} verdict
 * @property {string} [problem]
 */

/** @typedef {{id: string, others: string[] | null, seat: string, score: number, theirs: number | null, fault: Fault | null, other_fault?: string}} Game */
/** @typedef {{agent: string, total: number, games: Game[] | null}} Games */
/** @typedef {{l: number, w: number, players: string[], start: [number, number][], finished: boolean, moves: [number, number][][] | null}} Gather */
/** @typedef {Game & {rounds?: import("../lib/match/rounds.js").Round[], gather?: Gather}} Replay */

/** @typedef {{agent: string, connected: boolean, delay_ms: number}} Laptop */
/** @typedef {Member & {current: Submission | null, latest: Submission | null, disqualified: string | null, laptop: Laptop | null, former?: boolean}} Entry */
/** @typedef {{code: "sandbox" | "workers" | "unsafe" | "nowhere", workers: string[] | null, checking: number, warnings: string[] | null}} Status */
/** @typedef {{round: Round, games: number, seed: string, wrong: number, findings: string[] | null}} Audit */

export {};
