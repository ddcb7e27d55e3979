// For each agent: how to start it against the scripted model, and how its tools are called.
import { join } from 'node:path'

const KEY = 'made-up'

const patch = (body) => ({ name: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` })

export const DRIVERS = {
  claude: {
    start: (url, _root, prompt) => ({
      args: ['-p', prompt, '--permission-mode', 'acceptEdits', '--allowedTools', 'mcp__contextia,Bash,EnterWorktree'],
      env: {
        ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY },
        ...{ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_TELEMETRY: '1', DISABLE_AUTOUPDATER: '1' },
      },
    }),
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
    write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({ name: 'Edit', input: { file_path, old_string, new_string } }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    tool: (name, input) => ({ name: `mcp__contextia__${name}`, input }),
  },
  codex: {
    start: (url, root, prompt) => ({
      // The flag stands in for the user who trusts the hook that `init` wrote.
      args: ['exec', '--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust', prompt],
      env: { SCRIPTED_KEY: KEY },
      // Its sandbox puts an empty `.git` in each folder that it may write, and one in /tmp would mislead other tests.
      home: {
        '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
sandbox_workspace_write.exclude_slash_tmp = true
model_providers.scripted = { name = "scripted", base_url = "${url}", env_key = "SCRIPTED_KEY", wire_api = "responses" }
projects.${JSON.stringify(root)}.trust_level = "trusted"
`,
      },
    }),
    read: (path) => ({ name: 'exec_command', input: { cmd: `cat ${path}` } }),
    write: (path, content) => patch(`*** Add File: ${path}\n+${content}`),
    edit: (path, old, now) => patch(`*** Update File: ${path}\n@@\n-${old}\n+${now}`),
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    tool: (name, input) => ({ name, namespace: 'mcp__contextia', input }),
  },
  gemini: {
    start: (url, root, prompt, flags = ['--approval-mode', 'yolo']) => ({
      args: ['--model', 'gemini-2.5-pro', ...flags, '--prompt', prompt],
      env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url },
      home: {
        '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }),
        '.gemini/settings.json': JSON.stringify({
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          security: { auth: { selectedType: 'gemini-api-key' } },
          telemetry: { enabled: false },
        }),
      },
    }),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({
      name: 'replace',
      input: { file_path, old_string, new_string, instruction: 'Change it.' },
    }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    tool: (name, input) => ({ name: `mcp_contextia_${name}`, input }),
  },
  opencode: {
    start: (url, _root, prompt) => ({
      args: ['run', prompt],
      server: { args: ['serve', '--port', '4096'], clientArgs: ['--attach', 'http://127.0.0.1:4096'] },
      env: {
        ...{ OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1' },
        ...{ OPENCODE_DISABLE_DEFAULT_PLUGINS: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' },
        // Before it loads a plugin, it tries to install a package of types.
        npm_config_offline: 'true',
      },
      home: {
        '.config/opencode/opencode.json': JSON.stringify({
          ...{ autoupdate: false, share: 'disabled', model: 'scripted/model' },
          provider: {
            scripted: {
              npm: '@ai-sdk/openai-compatible',
              options: { baseURL: url, apiKey: KEY },
              models: { model: {} },
            },
          },
        }),
      },
    }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
    edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it.' } }),
    tool: (name, input) => ({ name: `contextia_${name}`, input }),
  },
  copilot: {
    start: (url, root, prompt) => ({
      // The project's `contextia` is a symlink into this checkout, and Copilot CLI asks before it runs what lies outside.
      args: ['--prompt', prompt, '--allow-all-tools', '--add-dir', join(import.meta.dirname, '../../..')],
      env: {
        ...{ COPILOT_PROVIDER_BASE_URL: url, COPILOT_PROVIDER_API_KEY: KEY, COPILOT_MODEL: 'scripted' },
        ...{ COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' },
      },
      home: { '.copilot/config.json': JSON.stringify({ trustedFolders: [root] }) },
    }),
    read: (path) => ({ name: 'view', input: { path } }),
    write: (path, file_text) => ({ name: 'create', input: { path, file_text } }),
    edit: (path, old_str, new_str) => ({ name: 'edit', input: { path, old_str, new_str } }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it.' } }),
    tool: (name, input) => ({ name: `contextia-${name}`, input }),
  },
}
