// The standard's way to tell an LMS that its registration dialog can close.
(window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
