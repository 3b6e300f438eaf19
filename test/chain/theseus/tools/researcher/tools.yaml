native-tools: [chain.balance]
common-tools: [web_search, web_fetch]
byo-tools:
  quote:
    description: Quote a price.
    parameters: { type: object, properties: { symbol: { type: string } }, required: [symbol] }
  clock:
    description: Tell the time.
    auto-activate: true
