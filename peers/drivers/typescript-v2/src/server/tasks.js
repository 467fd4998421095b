// The tasks extension, with its tasks in memory.
import { INTERNAL_ERROR } from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";

/** @import { CallToolResult, ServerContext } from "@modelcontextprotocol/server" */
/** @import { TaskHandle } from "@modelcontextprotocol/server/ext/tasks" */

/** @param {ConstructorParameters<typeof TasksExtension>[1]} [options] */
export function inMemoryTasks(options) {
  const store = new InMemoryTaskStore();
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 100, ...options });

  /**
   * Answers with a task handle, and does the work behind it.
   * @param {ServerContext} context
   * @param {(handle: TaskHandle) => Promise<CallToolResult>} work
   * @returns {Promise<CallToolResult>}
   */
  async function asTask(context, work) {
    const created = await tasks.create(context);
    const handle = store.handle(created.taskId);
    work(handle).then(
      (result) => handle.complete(result),
      // A task that was cancelled is already settled, and stays as it is.
      (error) => handle.fail({ code: INTERNAL_ERROR, message: error.message }),
    );
    return created;
  }

  return { tasks, asTask };
}
