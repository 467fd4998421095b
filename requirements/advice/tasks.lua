-- Advice on the tasks extension, and the tasks of 2025-11-25.

advice "tasks:cancel:acknowledged tasks:update tasks:poll:tagged-complete" {
  harm = "compatibility",
  matters = "A strict client takes the answer for a failure, or for a new task.",
  mend = "Give the answers to task methods the resultType complete. Those to tasks/update and "
    .. "tasks/cancel have nothing else.",
}

advice "tasks:cancel:by-request tasks:limits:cancel-reaches-task legacy-tasks:cancel:by-request" {
  harm = "waste",
  matters = "The task goes on, with all its effects, after the user has cancelled it.",
  mend = "Once a call has become a task, cancel it with tasks/cancel.",
}

advice "tasks:creation:durable" {
  harm = "outage",
  matters = "A client that polls at once is told that its task does not exist.",
  mend = "Store the task where every instance can read it before the handle is sent.",
}

advice [[
  tasks:creation:needs-extension-32021 tasks:errors:undeclared-32021 tasks:errors:undeclared-listen-32021
]] {
  harm = "diagnosis",
  matters = "A client without the extension is not told that this is what it lacks.",
  mend = "Look for the extension in the capabilities of this very request, and without it answer with "
    .. "-32021 that names it.",
}

advice "tasks:discover" {
  harm = "compatibility",
  matters = "Clients look for tasks under the extension's name, and so do not use them or use the wrong "
    .. "kind.",
  mend = "At 2026-07-28, declare io.modelcontextprotocol/tasks under extensions, and leave the tasks "
    .. "capability out.",
}

advice "tasks:eras tasks:removed" {
  harm = "compatibility",
  matters = "A client gets the other revision's kind of task, which it cannot follow.",
  mend = "Choose by the revision of the request: the task parameter, tasks/result and tasks/list at "
    .. "2025-11-25, and only the extension later.",
}

advice "tasks:errors legacy-tasks:errors legacy-tasks:cancel:ended-32602" {
  harm = "diagnosis",
  matters = "A client cannot tell a task that is gone or over from a passing fault, and may keep trying.",
  mend = "Look the task or cursor up first, and answer with -32602 if the request cannot apply to it.",
}

advice "tasks:handle" {
  role = "server",
  harm = "outage",
  matters = "The client does not see that it has a task, or gets one that it cannot follow, and so never "
    .. "has the result.",
  mend = "Return a handle only from a tools/call that declares the extension and needs no more input "
    .. "rounds, with the resultType task and a taskId.",
}

advice "tasks:handle:either-answer-handled" {
  harm = "outage",
  matters = "The call fails, or has no content, whenever the server chooses the other way to answer.",
  mend = "Switch on the resultType of each call: return a complete result, and poll a task until it has "
    .. "one.",
}

advice "tasks:handle:misplaced-is-invalid" {
  harm = "wrong-data",
  matters = "The application takes a task handle for the result.",
  mend = "Fail a request other than tools/call whose result has the resultType task.",
}

advice "tasks:input" {
  role = "server",
  harm = "outage",
  matters = "A task that asks for input never gets the right answer, and so never ends.",
  mend = "Keep a task's open requests under keys that are never used again, and show all in each poll. "
    .. "Remove those that tasks/update answers, overlook other keys, and go on when none is left.",
}

advice "tasks:input" {
  role = "client",
  harm = "outage",
  matters = "A task that asks for input waits for ever, or the user is asked twice.",
  mend = "Hand each new key of inputRequests to the usual handler once, send the answers with "
    .. "tasks/update, and keep polling.",
}

advice "tasks:input:same-trust" {
  harm = "security",
  matters = "Through a task, a server gets input that the user would not have been asked for or allowed.",
  mend = "Send a task's input requests through the same handlers and checks as any other.",
}

advice "tasks:limits" {
  harm = "outage",
  matters = "A task that never ends well keeps the caller waiting, and the client polling, for ever.",
  mend = "Fail the call when the task has failed, was cancelled or is unknown, and bound the polls and "
    .. "the answers of one task.",
}

advice "tasks:notifications" {
  harm = "wrong-data",
  matters = "A client that listens gets another picture than one that polls, or hears of tasks that are "
    .. "not its own.",
  mend = "Make the notification from the same record as a poll, and send only that, to the "
    .. "subscriptions that name the task.",
}

advice "tasks:outcome tasks:poll:true-status" {
  harm = "wrong-data",
  matters = "The caller is told something else than what became of the tool.",
  mend = "Store the outcome as it is: a result, also with isError, makes the task completed, a JSON-RPC "
    .. "error failed, and a cancellation cancelled.",
}

advice "tasks:polling:respects-interval legacy-tasks:polling:respects-interval" {
  harm = "waste",
  matters = "The task is polled more often than its receiver can afford.",
  mend = "Wait at least the interval of the latest answer before each poll.",
}

advice "tasks:polling:until-ended legacy-tasks:polling" {
  harm = "outage",
  matters = "The caller never gets the outcome of the task.",
  mend = "Poll until the status is completed, failed or cancelled, and do not count on a notification.",
}

advice "tasks:routing:mismatch-32020" {
  harm = "security",
  matters = "A gateway that routes or authorizes by the header can be shown one task while the server acts "
    .. "on another.",
  mend = "Compare Mcp-Name with taskId, and refuse a difference with status 400 and -32020.",
}

advice "tasks:routing:name-is-task-id" {
  harm = "outage",
  matters = "The request is refused, or reaches an instance that does not have the task.",
  mend = "Set Mcp-Name to the taskId in every task method.",
}

advice "tasks:security legacy-tasks:security" {
  harm = "security",
  matters = "One user can read, steer or cancel another's tasks.",
  mend = "Make task ids with a secure random generator. Store the caller with each task, and check it "
    .. "in every task method. Offer no list if callers cannot be told apart.",
}

advice "tasks:state legacy-tasks:state:members" {
  harm = "outage",
  matters = "Clients that validate a task refuse it, or find no outcome in it.",
  mend = "Write every task with one function that has just this revision's members, and check the one "
    .. "that is named above. An unlimited lifetime is null, not absent.",
}

advice "tasks:state:no-leftovers" {
  harm = "convention",
  matters = "A client may take the task for one of the earlier design.",
  mend = "Write ttlMs and pollIntervalMs, and leave the older members out.",
}

advice "tasks:state:failure-explained legacy-tasks:state:failure-explained" {
  harm = "diagnosis",
  matters = "The user sees that the task failed, and not why.",
  mend = "Set statusMessage when a task fails.",
}

advice "tasks:state:stays-ended legacy-tasks:state:stays-ended" {
  harm = "wrong-data",
  matters = "Two polls give two different outcomes for one task.",
  mend = "Refuse to change the status of a task that has ended, also when its work finishes after a "
    .. "cancellation.",
}

advice "legacy-tasks:augment legacy-tasks:tools" {
  harm = "compatibility",
  matters = "The receiver refuses the request, or answers in another form than is expected.",
  mend = "Add the task parameter only where the peer's capabilities and the tool's taskSupport allow "
    .. "it, and always where that is required.",
}

advice "legacy-tasks:cancel:takes-effect" {
  harm = "wrong-data",
  matters = "The user is told that the task was cancelled while it still shows as running.",
  mend = "Store the status cancelled before answering tasks/cancel.",
}

advice "legacy-tasks:cancel:task-may-vanish legacy-tasks:cancel:server:task-may-vanish" {
  harm = "compatibility",
  matters = "With a peer that deletes cancelled tasks at once, a cancellation ends in an error or a hang.",
  mend = "Take the answer to tasks/cancel as the end, and do not poll after it.",
}

advice "legacy-tasks:capability" {
  harm = "compatibility",
  matters = "A requestor that sends the task parameter gets an error, or a task that it was not told to "
    .. "expect.",
  mend = "Make tasks for just the methods that you declare, and for any other overlook the parameter.",
}

advice "legacy-tasks:creation" {
  harm = "outage",
  matters = "The requestor gets no task that it can follow, or gets it only after the wait that it wanted "
    .. "to avoid.",
  mend = "Store a task with a new id and the status working, answer with it at once, and do the work in "
    .. "the background.",
}

advice "legacy-tasks:input" {
  harm = "outage",
  matters = "A task that asks for input waits for ever.",
  mend = "The receiver sets input_required while it waits, and tags its request with the task. The "
    .. "requestor then calls tasks/result, and answers on whichever stream the request comes.",
}

advice "legacy-tasks:list" {
  harm = "wrong-data",
  matters = "Tasks are missing from the list.",
  mend = "The receiver gives nextCursor while tasks remain, and the requestor sends it back untouched.",
}

advice "legacy-tasks:poll" {
  harm = "waste",
  matters = "Each poll opens an event stream for one message.",
  mend = "Answer tasks/get as application/json.",
}

advice "legacy-tasks:progress" {
  harm = "compatibility",
  matters = "The task's progress does not show, or shows after its end.",
  mend = "Keep the progressToken of the first request with the task, and stop reporting when that ends.",
}

advice "legacy-tasks:related" {
  harm = "compatibility",
  matters = "The peer cannot tell which task a message belongs to, or acts on the wrong one.",
  mend = "Put the related-task tag on a task's progress, requests, answers and result. In messages that "
    .. "have a taskId, neither write nor read it.",
}

advice "legacy-tasks:result" {
  harm = "wrong-data",
  matters = "The caller gets something else than the request would have given without a task.",
  mend = "Store the result or the JSON-RPC error as it is. Have tasks/result wait for the end, "
    .. "whichever that is, and then give just that.",
}

advice "legacy-tasks:result:fetched-after-failure" {
  harm = "diagnosis",
  matters = "The user sees that the task failed, and not the error that says why.",
  mend = "Call tasks/result for a failed task too, and hand on what it gives.",
}

advice "legacy-tasks:state:errors-fail" {
  harm = "wrong-data",
  matters = "A task whose work failed shows as completed.",
  mend = "Set the status failed for a JSON-RPC error, and for a tool result with isError.",
}

advice "legacy-tasks:tools" {
  role = "server",
  harm = "diagnosis",
  matters = "The client is not told that it called the tool in the wrong way, and so cannot try the other.",
  mend = "Check taskSupport before the tool's own handling of errors, and answer a mismatch with "
    .. "-32601.",
}
