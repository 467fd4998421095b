// The tasks of 2025-11-25, through the SDK's experimental API.
import { setTimeout as sleep } from "node:timers/promises";
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { Connection } from "./connection.js";

/** @import { Client } from "@modelcontextprotocol/sdk/client/index.js" */
/** @import { RequestTaskStore } from "@modelcontextprotocol/sdk/shared/protocol.js" */
/** @import { CallOptions } from "../../../shared/javascript/connection.js" */
/** @import { Command } from "../../../shared/javascript/protocol.js" */

export const TASK_FEATURES = ["tasks", "tasks-auto", "tasks-input", "tasks-receiver"];

const POLL_INTERVAL_MS = 20;

/** @type {Record<string, (tasks: Client["experimental"]["tasks"], params: any, options: CallOptions) => Promise<object>>} */
const CALLS = {
  "tasks/get": (tasks, params, options) => tasks.getTask(params.taskId, options),
  "tasks/result": (tasks, params, options) =>
    tasks.getTaskResult(params.taskId, CallToolResultSchema, options),
  "tasks/list": (tasks, params, options) => tasks.listTasks(params?.cursor, options),
  "tasks/cancel": (tasks, params, options) => tasks.cancelTask(params.taskId, options),
};

export class TaskConnection extends Connection {
  options() {
    const receives = this.settings.capabilities?.tasks?.requests;
    return { ...super.options(), taskStore: receives && new InMemoryTaskStore() };
  }

  /**
   * @param {string} taskId
   * @param {{ method: string, params?: any }} request
   * @param {{ taskStore: RequestTaskStore }} context
   */
  async #work(taskId, request, context) {
    const { ms = 0, error } = this.settings.task_work ?? {};
    await sleep(ms, undefined, { ref: false });
    if (error) {
      // The SDK's store has no place for a JSON-RPC error.
      await context.taskStore.updateTaskStatus(taskId, "failed", error.message);
    } else {
      const result = { ...(await super.answer(request, context)) };
      await context.taskStore.storeTaskResult(taskId, "completed", result);
    }
  }

  /**
   * @param {{ method: string, params?: any }} request
   * @param {any} context
   * @returns {Promise<object>}
   */
  async answer(request, context) {
    if (!request.params?.task || !context.taskStore) {
      return super.answer(request, context);
    }
    const task = await context.taskStore.createTask({
      ttl: context.taskRequestedTtl,
      pollInterval: POLL_INTERVAL_MS,
    });
    this.#work(task.taskId, request, context).catch(({ message }) =>
      this.report("error", { message }),
    );
    return { task };
  }

  /**
   * @param {Command} command
   * @param {CallOptions} options
   * @returns {Promise<object>}
   */
  async #follow({ id, params }, options) {
    const { tasks } = this.client.experimental;
    for await (const message of tasks.callToolStream(params, CallToolResultSchema, options)) {
      if (message.type === "result") {
        return message.result;
      } else if (message.type === "error") {
        throw message.error;
      } else if (message.type === "taskStatus") {
        this.say({ event: "task", id, task: message.task });
      }
    }
    throw new Error("The SDK's stream ended without a result");
  }

  /**
   * @param {Command} command
   * @param {CallOptions} options
   * @returns {Promise<object>}
   */
  call(command, options) {
    const { method = "", params } = command;
    if (Object.hasOwn(CALLS, method)) {
      return CALLS[method](this.client.experimental.tasks, params, options);
    }
    return command.task ? this.#follow(command, options) : super.call(command, options);
  }
}
