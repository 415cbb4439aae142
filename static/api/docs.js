SwaggerUIBundle({ url: "../schema/", dom_id: "#docs", deepLinking: true, validatorUrl: null });
