# contracts.call reaches any function of any contract, so do not also use this agent for callbacks.
native-tools:
  - contracts.call
common-tools:
  - web_fetch
