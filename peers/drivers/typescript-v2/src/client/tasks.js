// The tasks extension, as far as the SDK takes it: it polls, and leaves input to the application.
import { TASKS_EXTENSION_ID, TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { Connection } from "./connection.js";

/** @import { CallOptions } from "../../../shared/javascript/connection.js" */
/** @import { Command } from "../../../shared/javascript/protocol.js" */

export const TASK_FEATURES = ["tasks-extension"];

export class TaskConnection extends Connection {
  #tasks = this.settings.capabilities?.extensions?.[TASKS_EXTENSION_ID]
    ? new TasksClientExtension()
    : undefined;

  options() {
    const usual = super.options();
    if (!this.#tasks) {
      return usual;
    }
    // The extension declares itself, and the SDK refuses to have it declared twice.
    const extensions = { ...usual.capabilities?.extensions };
    delete extensions[TASKS_EXTENSION_ID];
    return {
      ...usual,
      capabilities: { ...usual.capabilities, extensions },
      extensions: [this.#tasks],
    };
  }

  /**
   * @param {TasksClientExtension} tasks
   * @param {Command} command
   * @param {CallOptions} options
   * @returns {Promise<object>}
   */
  async #follow(tasks, { id, params }, options) {
    const answer = await tasks.callTool(params, options);
    if (answer.kind === "result") {
      return answer.result;
    }
    const ended = await tasks.waitFor(answer.task.taskId, {
      signal: options.signal,
      onUpdate: (task) => this.say({ event: "task", id, task }),
    });
    if (ended.status === "completed") {
      return ended.result;
    }
    throw ended.status === "failed" ? ended.error : new Error(`The task is ${ended.status}`);
  }

  /**
   * @param {Command} command
   * @param {CallOptions} options
   * @returns {Promise<object>}
   */
  async call(command, options) {
    const [tasks, { params }] = [this.#tasks, command];
    if (tasks && command.task) {
      return this.#follow(tasks, command, options);
    }
    switch (tasks && command.method) {
      case "tasks/get":
        return { ...(await tasks?.get(params.taskId, options)) };
      case "tasks/update":
        await tasks?.update(params.taskId, params.inputResponses, options);
        return {};
      case "tasks/cancel":
        await tasks?.cancel(params.taskId, options);
        return {};
      default:
        return super.call(command, options);
    }
  }
}
