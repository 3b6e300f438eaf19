import { isHttpUrl } from "../../client/substrate/urls";
import { isLoopbackUrl } from "../../protocol/loopback";
import { quote } from "../../protocol/terminal-text";
import { ModelSetupError } from "./errors";
import type { ModelOptions } from "./options";

export type Provider = NonNullable<ModelOptions["provider"]>;

/** Reads a Hardhat var or environment variable. */
export type ReadVariable = (name: string) => string | undefined;

export interface Endpoint {
  provider: Provider;
  baseUrl: URL;
  key?: { variable: string; value: string };
}

const PROVIDERS = {
  anthropic: {
    models: /^claude-/,
    url: "https://api.anthropic.com/v1",
    urlVariable: "ANTHROPIC_BASE_URL",
    keyVariable: "ANTHROPIC_API_KEY",
  },
  openai: {
    models: /^(gpt-|chatgpt-|o\d)/,
    url: "https://api.openai.com/v1",
    urlVariable: "OPENAI_BASE_URL",
    keyVariable: "OPENAI_API_KEY",
  },
} satisfies Record<Provider, object>;

const PROVIDER_NAMES = Object.keys(PROVIDERS) as Provider[];
const SIGNING_KEYS = /^THESEUS_(ETH|SUBSTRATE)_KEY$/;

/** Decides where a model is asked, and with which key. It dials nothing. */
export function resolveEndpoint(model: string, options: ModelOptions, read: ReadVariable): Endpoint {
  const provider = options.provider ?? (options.baseUrl === undefined ? makerOf(model) : "openai");
  const source = options.baseUrl === undefined ? PROVIDERS[provider].urlVariable : "baseUrl";
  const baseUrl = readUrl(options.baseUrl ?? homeOf(provider, read), source);
  const isHome = (owner: Provider): boolean => URL.parse(homeOf(owner, read))?.origin === baseUrl.origin;
  const variable = options.keyVariable ?? (isHome(provider) ? PROVIDERS[provider].keyVariable : undefined);
  // Anthropic's own tools take its URL without the version, and the library takes it with.
  if (provider === "anthropic") baseUrl.pathname = baseUrl.pathname.replace(/(\/v1)?\/*$/, "/v1");
  if (variable === undefined) return { provider, baseUrl };

  const owner = PROVIDER_NAMES.find((name) => PROVIDERS[name].keyVariable === variable);
  if (SIGNING_KEYS.test(variable) || (owner !== undefined && !isHome(owner))) {
    throw new ModelSetupError(
      `${variable} is not a key for ${baseUrl.host}, and was not sent. Keep that endpoint's key in a variable of its own, and name it in keyVariable.`,
    );
  }
  if (baseUrl.protocol !== "https:" && !isLoopbackUrl(baseUrl.href)) {
    throw new ModelSetupError(`${variable} would travel to ${baseUrl.host} unencrypted. Use an https:// URL.`);
  }
  return { provider, baseUrl, key: { variable, value: readKey(variable, baseUrl, read) } };
}

export function isProvidersOwn({ provider, baseUrl }: Endpoint): boolean {
  return baseUrl.origin === new URL(PROVIDERS[provider].url).origin;
}

function makerOf(model: string): Provider {
  const maker = PROVIDER_NAMES.find((name) => PROVIDERS[name].models.test(model));
  if (maker !== undefined) return maker;
  throw new ModelSetupError(
    `No endpoint is known for the model ${quote(model)}. Give a baseUrl, and a keyVariable if it needs a key, to model() or in the config's theseus.models.`,
  );
}

/** Where the provider's usual key belongs. Whoever sets its URL variable keeps that endpoint's key there. */
function homeOf(provider: Provider, read: ReadVariable): string {
  const { url, urlVariable } = PROVIDERS[provider];
  return read(urlVariable) ?? url;
}

function readUrl(text: string, source: string): URL {
  const url = isHttpUrl(text) ? new URL(text) : undefined;
  if (url !== undefined && url.href === url.origin + url.pathname) return url;
  throw new ModelSetupError(
    `${source} must be an http:// or https:// URL with no password or query, such as http://127.0.0.1:11434/v1. A key goes in the variable that keyVariable names.`,
  );
}

function readKey(variable: string, { host }: URL, read: ReadVariable): string {
  const key = read(variable);
  const remedy = `Run \`npx hardhat vars set ${variable}\`, or set that environment variable.`;
  if (key === undefined) throw new ModelSetupError(`There is no key for ${host}. ${remedy}`);
  if (/[^!-~]/.test(key)) throw new ModelSetupError(`${variable} has a character that no key has. ${remedy}`);
  return key;
}
