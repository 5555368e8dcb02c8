// Places to begin. Each is an address: what it leaves out has its default.

/** @type {{title: string, caption: string, values: Record<string, string>}[]} */
export const presets = [
  {
    title: "Chaos",
    caption: "Each cell copies whoever earns most around it. Clusters of cooperators grow, collide and break up, yet hold about a third of the cells. Slide b to tip the balance.",
    values: {},
  },
  {
    title: "Kaleidoscope",
    caption: "One defector among cooperators. Nothing is left to chance, so every step keeps the symmetry of the square.",
    values: { init: "kaleidoscope", size: "", edges: "fixed", delay: "100" },
  },
  {
    title: "Tumbler",
    caption: "At b = 3/2 a cooperator and a defector can tie. Ties go to the first cell read, which pushes the pattern to the lower right. Try another rule for ties.",
    values: { init: "tumbler", size: "18x16", b: "3/2", delay: "500" },
  },
  {
    title: "Walker",
    caption: "Eleven cooperators cross a sea of defectors, though no cell moves. Draw something in their way, or stamp a second walker.",
    values: { init: "glider", size: "40x32", delay: "200" },
  },
  {
    title: "Tit-for-tat and Gradual",
    caption: "Neighbours play 100 rounds, and one move in a hundred slips. Each agent then earns more from the other than from its own kind, so neither takes over.",
    values: { game: "ipd", self: "false", agents: "tit-for-tat,gradual", noise: "0.01", size: "100", shares: "99,1", delay: "200" },
  },
  {
    title: "Rock, paper, scissors",
    caption: "Three strategies on hexagons. Each invades one of the others and is invaded by the third, so they chase each other in waves.",
    values: { game: "rock-paper-scissors", self: "false", neighbors: "hex", size: "90x80", delay: "100" },
  },
];
