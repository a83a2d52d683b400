export { type MetricSources, registerMetrics } from './register.js';
