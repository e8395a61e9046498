//! LAN discovery.
