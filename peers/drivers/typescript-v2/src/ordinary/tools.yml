tests:
  search finds a note by its text:
    tool: search
    arguments: { words: sparrows, most: 1 }
    result: { structuredContent: { titles: [birds] } }
  a missing note is an error:
    tool: open
    arguments: { title: cats }
    error: true
    text: no note cats
  a note can be written and found:
    - { tool: write, arguments: { title: cats, text: A tabby } }
    - { tool: search, arguments: { words: tabby }, text: cats }
    - { tool: delete, arguments: { title: cats } }
  notes cannot be sold:
    tool: sell
    listed: false
    refused: -32602

stand-ins:
  plain: { tool: open, arguments: { title: birds } }
  error: { tool: open, arguments: { title: cats } }
  unknown: sell
  progress: reindex
  logs: reindex
  slow: export
  elicitation: { tool: share, arguments: { title: birds }, answer: { recipient: sparrow } }
  protected-state: { tool: publish, arguments: { title: birds } }
  url-elicitation: link_account
  sampling: summarize
  roots: find_folders
  task: back_up
  failing-task: { tool: restore, arguments: { day: tomorrow } }
  task-with-input: { tool: restore, arguments: { day: today } }
  resources-change:
    - { tool: write, arguments: { title: scratch, text: "" } }
    - { tool: delete, arguments: { title: scratch } }
  resource-update:
    - { tool: write, arguments: { title: shopping, text: Eggs }, uri: "notes://shopping" }
    - { tool: write, arguments: { title: shopping, text: Milk and bread } }
