// The SDK's driver, with keep-fresh.js in place of the SDK's own `listChanged`.
import { serve } from "../../../shared/javascript/serve.js";
import { DRIVER } from "../client/driver.js";
import { keepFresh } from "./keep-fresh.js";

class Watcher extends DRIVER.Connection {
  #watch = new AbortController();

  options() {
    return { ...super.options(), listChanged: undefined };
  }

  async connect() {
    const watch = (this.#watch = new AbortController());
    const connected = await super.connect();
    if (this.settings.command === "watch") {
      void keepFresh({
        client: this.client,
        connect: () => super.connect(),
        onList: (list, items) =>
          this.report("catalogue", { list, names: items.map(({ name }) => name) }),
        onError: (error) => this.report("error", { message: String(error) }),
        signal: watch.signal,
      });
    }
    return connected;
  }

  reconnect() {
    this.#watch.abort();
    return super.reconnect();
  }

  close() {
    this.#watch.abort();
    return super.close();
  }
}

await serve({ ...DRIVER, name: "mcpspar-example-watcher", Connection: Watcher });
