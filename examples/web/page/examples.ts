// The examples under "Any chain". Each fills in the fields of the form.
import type { Fields } from "./dom";

export const EXAMPLES: Record<string, Fields> = {
  "A sales funnel": {
    steps: `from,to,probability
trial,trial,0.2
trial,active,0.5
trial,left,0.3
active,active,0.6
active,paid,0.3
active,left,0.1`,
  },
  "Gambler's ruin": {
    steps: `states = ["$0", "$1", "$2", "$3"]
P = [[1, 0, 0, 0],
     [0.6, 0, 0.4, 0],
     [0, 0.6, 0, 0.4],
     [0, 0, 0, 1]]`,
    start_state: "$2",
    matrices: "on",
    starts: "on",
  },
  "The weather": {
    steps: `,sunny,cloudy,rainy
sunny,0.7,0.2,0.1
cloudy,0.3,0.4,0.3
rainy,0.2,0.4,0.4`,
    classes: "on",
    passage: "on",
  },
  "Costs of care": {
    steps: `from,to,probability
well,well,0.85
well,ill,0.13
well,dead,0.02
ill,well,0.3
ill,ill,0.6
ill,dead,0.1`,
    rewards: "state,cost\nwell,200\nill,4000\ndead,0",
    horizon: "30",
    discount: "3%",
  },
  "A decision": {
    steps: `from,action,to,probability,cost
broken,patch,fixed,0.3,10
broken,patch,broken,0.7,10
broken,replace,fixed,1,40`,
    aim: "min:cost",
    to: "fixed",
  },
};
