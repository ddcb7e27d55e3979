// Adds the server and the hook to the agents' settings.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Agent } from '../../model/config.ts'
import { AGENT_FORMATS } from '../agents.ts'
import { planEdit, type Step } from '../steps.ts'
import type { Launcher } from './launcher.ts'
import type { SettingsFile } from './settings-file.ts'

export function planSettings(root: string, agents: Agent[], launcher: Launcher): Step[] {
  const all = agents.flatMap((agent) => AGENT_FORMATS[agent].settings?.(launcher) ?? [])
  // Two agents may share a file.
  return [...new Map(all.map((settings) => [settings.file, settings])).values()].flatMap((settings) =>
    planSettingsFile(root, { ...settings, edit: (text) => settings.edit(text && launcher.update(text)) }, 'init'),
  )
}

export function planSettingsFile(root: string, settings: SettingsFile, command: 'init' | 'sync'): Step[] {
  const file = settings.otherNames?.find((name) => existsSync(join(root, name))) ?? settings.file
  const advice = `Mend it and run ${command} again, or merge this in:\n${settings.addition}`
  return planEdit(root, file, (text) => settings.edit(text), advice)
}
