// What the SDKs' OAuth support leaves to an application: a store, and a user with a browser.
import { randomUUID } from "node:crypto";

/**
 * @typedef {object} Credentials
 * @property {"authorization_code" | "client_credentials" | "enterprise"} grant
 * @property {string} [redirect_uri]
 * @property {string} [client_metadata_url]
 * @property {string} [client_id]
 * @property {string} [client_secret]
 * @property {string} [issuer]
 * @property {string} [private_key_pem]
 * @property {string} [signing_algorithm]
 * @property {string} [idp_client_id]
 * @property {string} [idp_id_token]
 * @property {string} [idp_token_endpoint]
 */

const BROWSER_MS = 30_000;

/** It keeps one of each thing, so that tying them to an issuer is the SDK's work. */
export class InteractiveProvider {
  /** @type {{ client?: object, tokens?: object, verifier?: string, discovery?: object }} */
  #saved = {};
  /** @type {URL | undefined} */
  #destination;
  #state = "";
  #registered;

  /** @param {Credentials} credentials */
  constructor({ redirect_uri, client_metadata_url, client_id, client_secret, issuer }) {
    this.redirectUrl = redirect_uri;
    this.clientMetadataUrl = client_metadata_url;
    /** @type {object} */
    this.clientMetadata = { client_name: "mcpspar driver", redirect_uris: [redirect_uri] };
    if (client_id) {
      this.#registered = { client_id, client_secret, issuer };
    } else {
      // Having this is what tells the SDK that it may register.
      this.saveClientInformation = (/** @type {object} */ client) => {
        this.#saved.client = client;
      };
    }
  }

  clientInformation() {
    return this.#registered ?? this.#saved.client;
  }

  tokens() {
    return this.#saved.tokens;
  }

  /** @param {object} tokens */
  saveTokens(tokens) {
    this.#saved.tokens = tokens;
    // What was discovered has to outlast the redirect, and the SDKs leave it to the application to drop.
    this.invalidateCredentials("discovery");
  }

  codeVerifier() {
    return this.#saved.verifier;
  }

  /** @param {string} verifier */
  saveCodeVerifier(verifier) {
    this.#saved.verifier = verifier;
  }

  discoveryState() {
    return this.#saved.discovery;
  }

  /** @param {object} discovery */
  saveDiscoveryState(discovery) {
    this.#saved.discovery = discovery;
  }

  /** @param {"all" | "client" | "tokens" | "verifier" | "discovery"} what */
  invalidateCredentials(what) {
    this.#saved = what === "all" ? {} : { ...this.#saved, [what]: undefined };
  }

  state() {
    return (this.#state = randomUUID());
  }

  /** @param {URL} destination */
  redirectToAuthorization(destination) {
    this.#destination = destination;
  }

  /** @returns {boolean} whether the SDK has sent the user to the browser */
  get isWaiting() {
    return this.#destination !== undefined;
  }

  /** @returns {Promise<URLSearchParams>} the query of the redirect to the redirect URI */
  async browse() {
    let place = new URL(String(this.#destination));
    this.#destination = undefined;
    const signal = AbortSignal.timeout(BROWSER_MS);
    do {
      const response = await fetch(place, { redirect: "manual", signal });
      await response.body?.cancel();
      const location = response.headers.get("location");
      if (location === null) {
        throw new Error(`The authorization endpoint answered ${response.status}, with no redirect`);
      }
      place = new URL(location, place);
    } while (!place.href.startsWith(String(this.redirectUrl)));
    const callback = place.searchParams;
    if (callback.get("state") !== this.#state) {
      throw new Error("The redirect has another state than the request had");
    }
    return callback;
  }
}

/**
 * @param {Record<string, any>} sdk
 * @param {Credentials} credentials
 * @returns {object | undefined} nothing for a grant that not both SDKs have
 */
export function newProvider(sdk, credentials) {
  const { grant, client_id: clientId, issuer: expectedIssuer, private_key_pem } = credentials;
  if (grant !== "client_credentials") {
    return grant === "authorization_code" ? new InteractiveProvider(credentials) : undefined;
  }
  return private_key_pem
    ? new sdk.PrivateKeyJwtProvider({
        clientId,
        privateKey: private_key_pem,
        algorithm: credentials.signing_algorithm ?? "ES256",
        expectedIssuer,
      })
    : new sdk.ClientCredentialsProvider({
        clientId,
        clientSecret: credentials.client_secret,
        expectedIssuer,
      });
}
