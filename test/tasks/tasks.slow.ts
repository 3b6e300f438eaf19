import { describeTasks } from "./behaviours";
import { CommandWorkspace } from "./workspace";

describeTasks("hardhat theseus, as commands", CommandWorkspace);
