//! Keeps the grouping of `macro_rules!` arguments.
//!
//! An `$x:expr` arrives in an invisible group, which rustc ignores when a derive emits it again
//! (rust-lang/rust#67062). With `$x` as `3 + 1`, `$x * 100` would become `3 + 1 * 100`.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::Expr;

/// Turns invisible groups into parentheses wherever they decide what an expression means.
pub fn parenthesize(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let mut output = Vec::new();
    while let Some(token) = tokens.next() {
        let TokenTree::Group(group) = token else {
            output.push(token);
            continue;
        };
        let inner = parenthesize(group.stream());
        let needs_parentheses = group.delimiter() == Delimiter::None
            && binds_loosely(inner.clone(), tokens.peek().is_some_and(is_postfix));
        let (delimiter, span) = if needs_parentheses {
            // With the macro's own span, the user is not warned of unneeded parentheses.
            (Delimiter::Parenthesis, Span::call_site().located_at(group.span()))
        } else {
            (group.delimiter(), group.span())
        };
        let mut regrouped = Group::new(delimiter, inner);
        regrouped.set_span(span);
        output.push(regrouped.into());
    }
    output.into_iter().collect()
}

/// Whether the tokens are an expression that an operator beside it could split.
fn binds_loosely(tokens: TokenStream, before_postfix: bool) -> bool {
    match syn::parse2(tokens) {
        Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Closure(_)) => true,
        // Elsewhere these may be a type, or a negative const argument, which takes no parentheses.
        Ok(Expr::Unary(_) | Expr::Reference(_)) => before_postfix,
        _ => false,
    }
}

/// Whether the token starts a method call, a field, an index or a call.
fn is_postfix(token: &TokenTree) -> bool {
    match token {
        TokenTree::Punct(punct) => punct.as_char() == '.' && punct.spacing() == Spacing::Alone,
        TokenTree::Group(group) => {
            matches!(group.delimiter(), Delimiter::Bracket | Delimiter::Parenthesis)
        }
        _ => false,
    }
}
