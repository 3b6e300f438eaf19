# Without this list every native tool is allowed, and contracts.call would let the agent forge its own callbacks.
native-tools: []
