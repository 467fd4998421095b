//! What the SDK's OAuth support leaves to an application: acting on a challenge, and a user with a browser.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rmcp::{
    ServiceError,
    service::ClientInitializeError,
    transport::auth::{enterprise::*, *},
};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Mutex, OnceCell};

use crate::protocol::{Command, Unsupported};

const MOST_SIGN_INS: usize = 3;

/// Those of docs/authorization.md.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Credentials {
    grant: String,
    redirect_uri: String,
    client_metadata_url: Option<String>,
    client_id: Option<String>,
    client_secret: Option<String>,
    issuer: Option<String>,
    private_key_pem: Option<String>,
    signing_algorithm: String,
    idp_client_id: String,
    idp_id_token: String,
    idp_issuer: String,
    idp_token_endpoint: String,
}

pub struct Authorizer {
    settings: Arc<Command>,
    client: OnceCell<AuthClient<reqwest::Client>>,
    /// The SDK gets this token, but does not keep it.
    enterprise_token: Mutex<Option<String>>,
}

impl Authorizer {
    pub fn new(settings: Arc<Command>) -> Self {
        Self { settings, client: OnceCell::new(), enterprise_token: Mutex::default() }
    }

    pub async fn enterprise_token(&self) -> Option<String> {
        self.enterprise_token.lock().await.clone()
    }

    /// The client that sends and refreshes tokens, if there are credentials.
    pub async fn http_client(&self) -> Result<Option<AuthClient<reqwest::Client>>> {
        let (Some(given), Some(url)) = (&self.settings.credentials, &self.settings.url) else {
            return Ok(None);
        };
        let new = async || {
            let mut manager = AuthorizationManager::new(url).await?;
            if let Some(issuer) = &given.issuer {
                manager.set_expected_issuer(issuer)?;
            }
            anyhow::Ok(AuthClient::new(reqwest::Client::new(), manager))
        };
        Ok(Some(self.client.get_or_try_init(new).await?.clone()))
    }

    /// Repeats a call that was met with a challenge, after acting on that.
    pub async fn signing_in<Work: Future<Output = Result<Value>>>(&self, work: impl Fn() -> Work) -> Result<Value> {
        for _ in 0..MOST_SIGN_INS {
            let outcome = work().await;
            let (Some(challenge), Some(client)) = (outcome.as_ref().err().and_then(challenge), self.client.get())
            else {
                return outcome;
            };
            self.sign_in(&mut *client.auth_manager.lock().await, challenge).await?;
        }
        work().await
    }

    async fn sign_in(&self, manager: &mut AuthorizationManager, challenge: &str) -> Result<()> {
        let given = self.settings.credentials.as_ref().context("no credentials")?;
        let url = self.settings.url.as_deref().context("no URL")?;
        let asked = WWWAuthenticateParams::parse(challenge, &url.parse()?);
        if given.grant == "authorization_code" && asked.is_insufficient_scope() {
            let destination = manager.request_scope_upgrade(&asked.scope.unwrap_or_default()).await?;
            return authorize(manager, &destination).await;
        }
        let metadata = manager.resolve_metadata_from_challenge(Some(challenge)).await?.metadata;
        manager.set_metadata(metadata.clone());
        match given.grant.as_str() {
            "authorization_code" => {
                let mut request = AuthorizationRequest::new(&given.redirect_uri).with_client_name("mcpspar driver");
                request.client_metadata_url = given.client_metadata_url.clone();
                request.client_id = given.client_id.clone();
                request.client_secret = given.client_secret.clone();
                // A session takes the manager, and gives it back whether or not it could begin.
                let taken = std::mem::replace(manager, AuthorizationManager::new(url).await?);
                let destination;
                (*manager, destination) = match AuthorizationSession::new(taken, request).await {
                    Ok(session) => (session.auth_manager, Ok(session.auth_url)),
                    Err((returned, error)) => (returned, Err(error)),
                };
                authorize(manager, &destination?).await?;
            }
            "client_credentials" => {
                let config = given.for_machine(manager.select_scopes(asked.scope.as_deref(), &[]), url);
                manager.validate_client_credentials_metadata(&config)?;
                manager.configure_client_credentials(&config)?;
                manager.exchange_client_credentials(&config).await?;
            }
            "enterprise" => *self.enterprise_token.lock().await = Some(given.exchange(metadata, url).await?),
            other => bail!(Unsupported(format!("the grant {other}"))),
        }
        Ok(())
    }
}

impl Credentials {
    fn for_machine(&self, scopes: Vec<String>, url: &str) -> ClientCredentialsConfig {
        let (client_id, resource) = (self.client_id.clone().unwrap_or_default(), Some(url.to_owned()));
        let Some(key) = &self.private_key_pem else {
            let client_secret = self.client_secret.clone().unwrap_or_default();
            return ClientCredentialsConfig::ClientSecret { client_id, client_secret, scopes, resource };
        };
        let is_rsa = self.signing_algorithm == "RS256";
        ClientCredentialsConfig::PrivateKeyJwt {
            client_id,
            signing_key: key.clone().into_bytes(),
            signing_algorithm: if is_rsa { JwtSigningAlgorithm::RS256 } else { JwtSigningAlgorithm::ES256 },
            token_endpoint_audience: None,
            scopes,
            resource,
        }
    }

    async fn exchange(&self, metadata: AuthorizationMetadata, url: &str) -> Result<String> {
        let provider = EmaAuthorizationServer::new(&self.idp_issuer, &self.idp_token_endpoint, &self.idp_client_id);
        let secret = mcpspar_rust::convert(&self.client_secret)?;
        let client_id = self.client_id.clone().unwrap_or_default();
        let issuer =
            EmaAuthorizationServer::new(metadata.issuer.unwrap_or_default(), metadata.token_endpoint, client_id)
                .with_client_authentication(EmaClientAuthentication::ClientSecretBasic(secret));
        let http = default_oauth_http_client()?;
        let request = EmaExchangeRequest::new_with_id_token(provider, issuer, url, &self.idp_id_token);
        Ok(request.exchange(&http, &http).await?.access_token.into_secret())
    }
}

fn challenge(error: &anyhow::Error) -> Option<&str> {
    let on_connecting = error.downcast_ref().and_then(ClientInitializeError::auth_challenge);
    on_connecting.or(error.downcast_ref().and_then(ServiceError::auth_challenge))
}

/// Plays the user's browser, and hands the redirect to the SDK.
async fn authorize(manager: &AuthorizationManager, destination: &str) -> Result<()> {
    let browser = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build()?;
    let response = browser.get(destination).send().await?;
    let location = response.headers().get("location").context("the authorization endpoint gave no redirect")?;
    let callback = AuthorizationCallback::from_redirect_url(location.to_str()?)?;
    manager
        .exchange_code_for_token_with_issuer(&callback.code, &callback.csrf_token, callback.issuer.as_deref())
        .await?;
    Ok(())
}
