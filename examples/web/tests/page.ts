// The page's tests in a browser. Its figures are compared with the command's.
import "./results";
import "./editor";
import "./play";
import "./chain";
import "./firefox";
