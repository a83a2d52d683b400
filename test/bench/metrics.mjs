/** What a row may measure. `probe` asks the client for more than the time. */
export const metrics = {
  latency: { unit: 'us', of: ({ seconds, count }) => (seconds / count) * 1e6 },
  rate: { unit: '/s', of: ({ seconds, count }) => count / seconds },
  throughput: { unit: 'MB/s', of: ({ seconds, count, size }) => (count * size) / seconds / 1e6 },
  duration: { unit: 'ms', of: ({ seconds, count }) => (seconds / count) * 1e3 },
  cpu: { unit: 'us', probe: 'cpu', of: ({ cpuSeconds, count }) => (cpuSeconds / count) * 1e6 },
  lateness: { unit: 'ms', probe: 'timer', of: ({ lateMs }) => lateMs },
  idleCpu: { unit: '% CPU', probe: 'idle', of: ({ idleCpu }) => idleCpu * 100 },
  memory: { unit: 'MB', probe: 'memory', of: ({ grownBytes }) => grownBytes / 1e6 },
};
