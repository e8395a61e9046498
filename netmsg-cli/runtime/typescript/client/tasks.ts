// Gives each event a task of its own. The engine runs all promise callbacks between two tasks, so code
// that awaits one event goes on before the next, however many async functions lie in between.

/** Runs `event` once the promise callbacks of all earlier events have run, which may be at once. */
export function inOwnTask(event: () => void): void {
  // Node and Deno have `setImmediate`. A channel would not do in Deno, which delivers several messages in one task.
  const { setImmediate = throughChannel } = globalThis as { setImmediate?: (event: () => void) => unknown };
  setImmediate(event);
}

/** Exists while events are being run. */
let channel: InstanceType<typeof MessageChannel> | undefined;
/** The queue is two stacks, since `shift` takes linear time on a long array. The next event is last in `due`. */
let due: (() => void)[] = [];
const later: (() => void)[] = [];

/** A browser's tasks come from a `MessageChannel`, since a hidden tab throttles timers. */
function throughChannel(event: () => void): void {
  const isIdle = !channel;
  channel ??= new MessageChannel();
  if (isIdle) Object.assign(channel.port1, { onmessage: runNext });
  // Each event asks now for the task that follows it. Asking later could allow only one event per animation frame.
  channel.port2.postMessage(0);
  if (isIdle) event();
  else later.push(event);
}

function runNext(): void {
  if (due.length === 0) due = later.splice(0).reverse();
  const event = due.pop();
  if (event) return event();
  channel?.port1.close();
  channel = undefined;
}
