import { describeTasks } from "./behaviours";
import { InProcessWorkspace } from "./workspace";

describeTasks("hardhat theseus, in this process", InProcessWorkspace);
