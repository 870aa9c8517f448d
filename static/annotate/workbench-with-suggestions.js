// The workbench of a round that has suggestions on. Other rounds' pages do without their code.

import "./suggestion-tools.js";
import "./workbench.js";
