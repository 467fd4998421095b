//! The fixture server of the Rust SDK. See docs/fixtures.md.
#![expect(deprecated, reason = "sampling, roots and logging are judged too")]

mod asking;
mod changes;
mod data;
mod handler;
mod offerings;
mod tasks;
mod tools;

use std::{net::Ipv4Addr, process::ExitCode, sync::Arc};

use rmcp::{
    ServiceExt,
    transport::{StreamableHttpService, stdio, streamable_http_server::session::local::LocalSessionManager},
};

use handler::Fixtures;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--stdio"] => drop(Fixtures::default().serve(stdio()).await?.waiting().await?),
        ["--port", port] if port.parse::<u16>().is_ok() => {
            let sessions = Arc::new(LocalSessionManager::default());
            let service = StreamableHttpService::new(|| Ok(Fixtures::default()), sessions, Default::default());
            let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port.parse()?)).await?;
            axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?;
        }
        _ => {
            eprintln!("usage: server --stdio | --port N");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}
