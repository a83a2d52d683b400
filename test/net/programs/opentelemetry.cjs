// OpenTelemetry sees the program's sockets and requests, each under its parent, and none of verbline's own.
const { trace } = require('@opentelemetry/api');
const { HttpInstrumentation } = require('@opentelemetry/instrumentation-http');
const { NetInstrumentation } = require('@opentelemetry/instrumentation-net');
const { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } = require('@opentelemetry/sdk-trace-node');

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
for (const Instrumentation of [HttpInstrumentation, NetInstrumentation]) new Instrumentation();
require('node:net');
const { once } = require('node:events');
const http = require('node:http');

void (async () => {
  const server = http.createServer((_request, response) => response.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  for (const name of ['first', 'second']) {
    await trace.getTracer('program').startActiveSpan(name, async (span) => {
      const [response] = await once(
        http.get(`http://127.0.0.1:${server.address().port}`, { agent: false }),
        'response',
      );
      await once(response.resume(), 'end');
      trace.getActiveSpan().end();
      console.log(trace.getActiveSpan() === span);
    });
  }
  await once(server.close(), 'close');
  const spans = exporter.getFinishedSpans();
  const pathOf = (span) => {
    const parent = spans.find((each) => each.spanContext().spanId === span.parentSpanContext?.spanId);
    return `${parent ? `${pathOf(parent)} > ` : ''}${span.name}`;
  };
  console.log(spans.map(pathOf).sort().join('\n'));
  console.log('done');
})();
