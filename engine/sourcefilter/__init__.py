"""The composite autoregressive system of Kameoka and Kashino."""
