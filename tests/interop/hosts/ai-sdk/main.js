// An application on @ai-sdk/mcp: it calls each tool, and accepts any form.
import { readFileSync } from "node:fs";
import { createMCPClient, ElicitationRequestSchema } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as Stdio } from "@ai-sdk/mcp/mcp-stdio";

const server = JSON.parse(readFileSync(process.argv[2], "utf8")).mcpServers.mcpspar;
const transport = server.url ? server : new Stdio(server);
const client = await createMCPClient({ transport, capabilities: { elicitation: {} } });
client.onElicitationRequest(ElicitationRequestSchema, () => ({
  action: "accept",
  content: { confirmed: true },
}));
for (const name of Object.keys(await client.tools())) {
  await client.callTool({ name, arguments: {} });
}
await client.close();
