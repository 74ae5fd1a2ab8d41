// Loaded into each contender, which then tells its CPU time and memory when asked, and profiles itself.
// It is plain JavaScript, so that the built bot needs no loader.
import { writeFileSync } from 'node:fs';

let session;

async function answer({ startProfile, saveProfile }) {
  if (startProfile) {
    const { Session } = await import('node:inspector/promises');
    session = new Session();
    session.connect();
    await session.post('Profiler.enable');
    await session.post('Profiler.start');
  }
  if (saveProfile) {
    writeFileSync(saveProfile, JSON.stringify((await session.post('Profiler.stop')).profile));
    session.disconnect();
  }
  const memory = { rss: process.memoryUsage.rss(), peakKb: process.resourceUsage().maxRSS };
  process.send({ ...process.cpuUsage(), ...memory });
}

if (process.send) {
  process.on('message', (request) => void answer(request));
  process.on('disconnect', () => process.kill(process.pid)).channel.unref();
}
